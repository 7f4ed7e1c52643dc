package disk

import (
	"errors"
	"fmt"
	"io/fs"
	"os"

	"al.essio.dev/pkg/shellescape"
)

const copySuffix = ".previous"

// WriteRecord is Write for a private file that cannot be regenerated. It also writes a copy beside it, from which
// the file can be restored if it is damaged.
func WriteRecord(path string, content []byte) error {
	if err := Write(path, content, 0o600); err != nil {
		return err
	}
	return Write(path+copySuffix, content, 0o600)
}

// RemoveRecord removes a record and its copy. The copy goes first, as a copy alone means that a record was lost.
func RemoveRecord(path string) error {
	if err := os.Remove(path + copySuffix); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return os.Remove(path)
}

// HasCopy tells whether a record can be restored.
func HasCopy(path string) bool {
	info, err := os.Stat(path + copySuffix)
	return err == nil && info.Size() > 0
}

// WayBack says how to restore a damaged record, as the end of a sentence.
func WayBack(path string) string {
	if !HasCopy(path) {
		return "restore it from a backup"
	}
	command := shellescape.QuoteCommand([]string{"cp", "-p", path + copySuffix, path})
	return fmt.Sprintf("go back to the copy that helio last wrote, with `%s`", command)
}
