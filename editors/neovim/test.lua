-- Drives `faultlens lsp` through Neovim's own client:
--   FAULTLENS=target/debug/faultlens nvim --clean --headless -n -c 'luafile editors/neovim/test.lua'

local faultlens = vim.fn.fnamemodify(os.getenv("FAULTLENS"), ":p")
local PATIENCE_MS = 30000

-- Text of one, two, three and four bytes a character comes before each error.
local SOURCE = {
  "#include <stdio.h>",
  "int main(void) {",
  "    int n, sum = 0;",
  '    scanf("%d", &n);',
  "    /* é合😀 */ for (int i = 1; i < n; i++)",
  "        /* é合😀 */ sum += i;",
  '    printf("%d\\n", sum);',
  "    return 0;",
  "}",
}
local LOOP, BODY = 5, 6

local function wait(what, condition)
  assert(vim.wait(PATIENCE_MS, condition, 10), "timed out waiting for " .. what)
end

local function line(number)
  return vim.fn.getline(number)
end

local function error_on(number)
  return vim.diagnostic.get(0, { lnum = number - 1, severity = vim.diagnostic.severity.ERROR })[1]
end

-- Opens SOURCE, beside its tests, with a server of its own.
local function open(flags)
  local folder = vim.fn.tempname() .. " é"
  vim.fn.mkdir(folder .. "/tests", "p")
  vim.fn.writefile(SOURCE, folder .. "/sum.c")
  for name, test in ipairs({ { "0", "0" }, { "3", "6" }, { "10", "55" } }) do
    vim.fn.writefile({ test[1] }, ("%s/tests/%d.in"):format(folder, name))
    vim.fn.writefile({ test[2] }, ("%s/tests/%d.out"):format(folder, name))
  end
  vim.cmd("edit! " .. vim.fn.fnameescape(folder .. "/sum.c"))
  local session = { messages = {} }
  local id = vim.lsp.start_client({
    cmd = vim.list_extend({ faultlens, "lsp" }, flags),
    root_dir = folder,
    handlers = {
      ["window/showMessage"] = function(_, params)
        table.insert(session.messages, params.message)
      end,
    },
    on_exit = function(status)
      session.status = status
    end,
  })
  vim.lsp.buf_attach_client(0, id)
  local client = vim.lsp.get_client_by_id(id)
  wait("the server", function()
    return client.initialized
  end)

  function session.ask(method, params)
    local answer = client.request_sync(method, params, PATIENCE_MS, vim.fn.bufnr())
    return answer.result, answer.err
  end
  function session.at(number, method)
    local position = { line = number - 1, character = 0 }
    return session.ask(method, {
      textDocument = { uri = vim.uri_from_bufnr(0) },
      position = position,
      range = { start = position, ["end"] = position },
      context = { diagnostics = {} },
    })
  end
  function session.apply_first_action(number)
    vim.lsp.util.apply_workspace_edit(session.at(number, "textDocument/codeAction")[1].edit, "utf-16")
  end
  function session.locate()
    return session.ask("workspace/executeCommand", { command = "faultlens.locate" })
  end
  function session.told(word)
    wait(word, function()
      return (session.messages[#session.messages] or ""):find(word, 1, true) ~= nil
    end)
  end
  function session.close()
    client.stop()
    wait("the server to end", function()
      return session.status ~= nil
    end)
    assert(session.status == 0, "the server ended with " .. session.status)
  end
  return session
end

local tests = {}

function tests.unsaved_text_is_checked_and_mended()
  local session = open({})
  vim.fn.setline(BODY, (SOURCE[BODY]:gsub("sum", "summ")))
  wait("an error", function()
    return error_on(BODY) ~= nil
  end)
  local found = error_on(BODY)
  assert(line(BODY):sub(found.col + 1, found.end_col) == "summ", vim.inspect(found))
  wait("a fix", function()
    return #session.at(BODY, "textDocument/codeAction") > 0
  end)
  session.apply_first_action(BODY)
  assert(line(BODY) == SOURCE[BODY], line(BODY))
  wait("the error to go", function()
    return error_on(BODY) == nil
  end)
  session.close()
end

function tests.nothing_runs_unless_turned_on()
  local session = open({})
  vim.cmd("silent write")
  local _, refusal = session.locate()
  assert(refusal.message:find("--locate", 1, true), vim.inspect(refusal))
  session.close()
  assert(#session.messages == 0, vim.inspect(session.messages))
end

function tests.a_save_locates_the_fault_and_an_action_fixes_it()
  local session = open({ "--locate", "save" })
  vim.cmd("silent write")
  session.told("wrong answer")
  wait("the fault", function()
    return error_on(LOOP) ~= nil
  end)
  assert(error_on(LOOP).col >= line(LOOP):find("for") - 1, vim.inspect(error_on(LOOP)))
  local hover = session.at(LOOP, "textDocument/hover").contents.value
  assert(hover:find("\n- ", 1, true), "no reason in: " .. hover)
  session.apply_first_action(LOOP)
  assert(line(LOOP):find("/* é合😀 */ for (", 1, true), line(LOOP))
  vim.cmd("silent write")
  session.told("accepted")
  wait("the fault to go", function()
    return error_on(LOOP) == nil
  end)
  session.close()
end

function tests.the_command_runs_the_buffer_and_not_the_file()
  local session = open({ "--locate", "command" })
  vim.fn.setline(LOOP, (SOURCE[LOOP]:gsub("<", "<=")))
  session.locate()
  session.told("accepted")
  session.close()
end

local failures = 0
for name, test in pairs(tests) do
  local passed, why = xpcall(test, debug.traceback)
  io.stdout:write(passed and ("ok %s\n"):format(name) or ("FAILED %s\n%s\n"):format(name, why))
  failures = failures + (passed and 0 or 1)
end
vim.cmd(failures == 0 and "qall!" or "cquit!")
