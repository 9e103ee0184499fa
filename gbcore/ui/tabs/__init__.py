"""The debugger's tabs, in the order in which the panel lists them after the struct tree."""

from gbcore.ui.tab import Tab

TABS: tuple[type[Tab], ...] = ()
