-- For Neovim 0.12 or later. Put this file in ~/.config/nvim/plugin/.

-- Neovim already takes .asm and .s for assembly.
local SUFFIXES = "6502 basm beebasm inc ca65 s65 m65 asx a65 mads hea z80 sm83 gbasm gbz80"
for suffix in SUFFIXES:gmatch("%S+") do
  vim.filetype.add({ extension = { [suffix] = "asm" } })
end

vim.lsp.config("beamkit", {
  cmd = { "kit", "lsp" },
  filetypes = { "asm", "asm_ca65" },
  root_markers = { "kit.toml", ".git" },
  on_attach = function(client, buffer)
    vim.lsp.inlay_hint.enable(true, { bufnr = buffer })
    vim.lsp.codelens.enable(true, { bufnr = buffer })
    vim.lsp.completion.enable(true, client.id, buffer)
  end,
})
vim.lsp.enable("beamkit")

-- The rest is the debugger, which needs nvim-dap.
local has_dap, dap = pcall(require, "dap")
if not has_dap then
  return
end

local TIMEOUT = 60 -- seconds, since the server may be busy with a large project's first build

dap.adapters.beamkit = { type = "executable", command = "kit", args = { "dap" } }

-- The language server knows which build a file is part of, even with no kit.toml.
function dap.providers.configs.beamkit(buffer)
  local client = vim.lsp.get_clients({ name = "beamkit", bufnr = buffer })[1]
  if not client then
    return {}
  end
  local file = { uri = vim.uri_from_bufnr(buffer) }
  local answer = client:request_sync("beamkit/project", file, 1000 * TIMEOUT, buffer)
  -- If kit.toml has an error there is no answer, and launching its folder reports the error.
  local launch = vim.tbl_get(answer or {}, "result", "launch") or { target = client.root_dir }
  local configuration = { type = "beamkit", request = "launch", name = "beamkit" }
  return { vim.tbl_extend("keep", configuration, launch) }
end

-- The live page is the machine's screen and keyboard.
function dap.listeners.after.event_page.beamkit(_, body)
  vim.notify("Screen and keyboard: " .. body.url)
  vim.ui.open(body.url)
end
