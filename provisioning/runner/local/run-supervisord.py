"""Runs supervisord with logs that a full disk cannot break.

As it comes, supervisord reports a failed write to its log by writing to another, and dies of the second failure.
Here what cannot be written is dropped, and a log goes on when there is room again.
"""

from supervisor import loggers, supervisord


class TolerantLog(loggers.RotatingFileHandler):
    def emit(self, record):
        try:
            # A rotation that failed half way leaves the file closed.
            if self.stream.closed:
                self.stream = open(self.baseFilename, "ab")
            super().emit(record)
        except OSError:
            pass

    def close(self):
        try:
            super().close()
        except (OSError, ValueError):
            pass

    def handleError(self):
        pass


loggers.RotatingFileHandler = TolerantLog
supervisord.main()
