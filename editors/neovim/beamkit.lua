-- For Neovim 0.12 or later. Put this file in ~/.config/nvim/plugin/.

vim.filetype.add({ extension = { ["6502"] = "asm", m65 = "asm", z80 = "asm", inc = "asm" } })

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

-- The debugger, if nvim-dap is installed. Its screen and keyboard are a page in the browser.
local has_dap, dap = pcall(require, "dap")
if has_dap then
  local function target()
    return vim.fs.root(0, "kit.toml") or vim.api.nvim_buf_get_name(0)
  end
  dap.adapters.beamkit = { type = "executable", command = "kit", args = { "dap" } }
  dap.configurations.asm = {
    { type = "beamkit", request = "launch", name = "beamkit", target = target },
  }
  dap.configurations.asm_ca65 = dap.configurations.asm
  dap.listeners.after.event_page.beamkit = function(_, body)
    vim.ui.open(body.url)
  end
end
