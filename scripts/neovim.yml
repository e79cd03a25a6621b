# What Neovim adds to Lua, for selene.
base: lua51
globals:
  vim:
    any: true
