package numba

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"syscall"
	"time"
)

// Python takes bytecode for current if it bears its source's time, so every copy of the agent has this one.
// A time in the past would invite the cleaners of /tmp.
var agentTime = time.Date(2037, time.January, 1, 0, 0, 0, 0, time.UTC)

// shareBytecode spares Python the compiling of the agent at each launch. It makes each __pycache__ in the
// copy at dir a link to the user's cache. Python does without one that is missing or cannot be written.
func shareBytecode(files fs.FS, dir string) error {
	digest := sha256.New()
	var folders []string
	err := fs.WalkDir(files, ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			folders = append(folders, name)
			return err
		}
		content, err := fs.ReadFile(files, name)
		_, _ = fmt.Fprintf(digest, "%s %d %s", name, len(content), content) // a hash takes anything
		return errors.Join(err, os.Chtimes(filepath.Join(dir, name), time.Time{}, agentTime))
	})
	if err != nil {
		return err
	}
	cache, err := bytecodeCache(fmt.Sprintf("%.12x", digest.Sum(nil)))
	if err != nil {
		return err
	}
	for _, folder := range folders {
		shared := filepath.Join(cache, folder)
		err = errors.Join(err, os.MkdirAll(shared, 0o700), os.Symlink(shared, filepath.Join(dir, folder, "__pycache__")))
	}
	return err
}

// bytecodeCache names the folder for one version of the agent. A new version removes the others'.
func bytecodeCache(version string) (string, error) {
	caches, err := os.UserCacheDir()
	if err != nil {
		return "", err
	}
	ours := filepath.Join(caches, "dap-numba")
	if err := os.MkdirAll(ours, 0o700); err != nil {
		return "", err
	}
	if !isPrivate(ours) { // the program will run what is there
		return "", fmt.Errorf("others can write to %s", ours)
	}
	cache := filepath.Join(ours, "bytecode", version)
	if _, err := os.Stat(cache); err != nil {
		_ = os.RemoveAll(filepath.Dir(cache)) // what stays does no harm
	}
	return cache, nil
}

func isPrivate(path string) bool {
	var status syscall.Stat_t
	const othersWrite = 0o022
	return syscall.Lstat(path, &status) == nil && int(status.Uid) == os.Geteuid() && status.Mode&othersWrite == 0
}
