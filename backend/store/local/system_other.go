//go:build !unix

package local

import (
	"errors"
	"io/fs"
	"os"
	"syscall"
)

// supported makes every start fail before it reaches the functions below.
const supported = false

var immediateShutdown []os.Signal

func processAttributes(int, *account) *syscall.SysProcAttr { return nil }

func ownerOf(fs.FileInfo) account { return account{} }

func lock(string) (*os.File, error) { return nil, errors.ErrUnsupported }

func unlock(*os.File) error { return errors.ErrUnsupported }
