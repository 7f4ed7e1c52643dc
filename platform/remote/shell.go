package remote

import (
	"cmp"
	"context"
	"os"
	"os/signal"
	"syscall"

	"golang.org/x/crypto/ssh"
	"golang.org/x/term"
)

// Shell joins this process's input and output to a command line for the user's login shell, or to that shell itself
// if command is empty. The host gives it a terminal if the input is one.
func (h *Host) Shell(ctx context.Context, command string) error {
	// Connect before the terminal goes into raw mode, as a ProxyCommand or an agent may prompt the user.
	if err := h.Connect(ctx); err != nil {
		return err
	}
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	input := int(os.Stdin.Fd())
	isTerminal := term.IsTerminal(input)
	if isTerminal {
		before, err := term.MakeRaw(input)
		if err != nil {
			return err
		}
		defer func() { _ = term.Restore(input, before) }()
	}
	return h.inSession(ctx, Command{Stdin: os.Stdin, Stdout: os.Stdout, Stderr: os.Stderr}, func(session *ssh.Session) error {
		if isTerminal {
			resized := make(chan os.Signal, 1)
			signal.Notify(resized, syscall.SIGWINCH)
			width, height, _ := term.GetSize(input)
			// As with ssh, a host that gives no terminal still runs the command.
			_ = session.RequestPty(cmp.Or(os.Getenv("TERM"), "xterm"), height, width, nil)
			go followWindow(ctx, session, input, resized)
		}
		if command == "" {
			return session.Shell()
		}
		return session.Start(command)
	})
}

func followWindow(ctx context.Context, session *ssh.Session, terminal int, resized chan os.Signal) {
	defer signal.Stop(resized)
	for {
		select {
		case <-resized:
			width, height, err := term.GetSize(terminal)
			if err == nil {
				_ = session.WindowChange(height, width)
			}
		case <-ctx.Done():
			return
		}
	}
}
