--- Mends what nvim-dap would show, or fail to show, of our sessions.
local dap = require("dap")

local M = {}

--- How long a step may keep the focus from another process that is waiting, in milliseconds.
local step_patience = 1000

local function listen(listeners, name, act)
  listeners[name]["dap-numba.sessions"] = function(session, ...)
    if session.config.type == "dap-numba" then
      act(session, ...)
    end
  end
end

--- nvim-dap has no sign for a breakpoint that waits for its code, and would show it as rejected.
local function accept_if_pending(breakpoint)
  breakpoint.verified = breakpoint.verified or breakpoint.reason == "pending"
end

--- Finds a stopped session among some, or their descendants.
local function stopped_among(sessions)
  for _, session in pairs(sessions) do
    if session.stopped_thread_id and not session.closed then
      return session
    end
    local descendant = stopped_among(session.children)
    if descendant then
      return descendant
    end
  end
end

--- nvim-dap looks for a stopped session only among those with no parent.
local function focus_on_a_stop()
  local current = dap.session()
  if current and current.stopped_thread_id and not current.closed then
    return
  end
  local stopped = stopped_among(dap.sessions())
  if stopped and stopped.config.type == "dap-numba" then
    dap.set_session(stopped)
    if stopped.current_frame then -- or else it is about to be shown
      dap.focus_frame()
    end
  elseif current and current.closed then -- or the next command would go to a child that has ended
    dap.set_session(nil)
  end
end

local function warn(text)
  vim.notify("dap-numba: " .. vim.trim(text), vim.log.levels.WARN)
end

function M.register()
  local before, after = dap.listeners.before, dap.listeners.after
  listen(before, "setBreakpoints", function(_, _, body)
    vim.iter(body and body.breakpoints or {}):each(accept_if_pending)
  end)
  listen(before, "event_breakpoint", function(_, body)
    accept_if_pending(body.breakpoint)
  end)

  for _, name in ipairs({ "continue", "event_terminated", "disconnect" }) do
    listen(after, name, vim.schedule_wrap(focus_on_a_stop))
  end
  for _, name in ipairs({ "next", "stepIn", "stepOut" }) do
    listen(after, name, function(session)
      local stop = session.current_frame
      vim.defer_fn(function()
        if session.current_frame == stop then -- the step has yet to end
          focus_on_a_stop()
        end
      end, step_patience)
    end)
  end

  -- The REPL, where these go too, is usually closed.
  listen(after, "event_stopped", function(_, stop)
    if stop.text and stop.reason ~= "exception" then
      warn(stop.text)
    end
  end)
  listen(after, "event_output", function(_, body)
    local text = body.category == "console" and body.output or ""
    if vim.startswith(text, "The launch key ") or vim.startswith(text, "The envFile ") then
      warn(text)
    end
  end)
end

return M
