"""The Debug Adapter Protocol server behind `gbcore dap`: a view of `gb.debug` for editors. See `adapter.Adapter`."""
