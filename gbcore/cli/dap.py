"""`gbcore dap`."""


def dap() -> None:
    """Serve an editor's debugger: speak the Debug Adapter Protocol on standard input and output."""
    from gbcore.editor.wire import Wire

    wire = Wire.standard()

    from gbcore.editor.adapter import Adapter

    Adapter(wire).run()
