// This keeps the go command out of node_modules, where some packages ship Go files.
module vscode-ext
