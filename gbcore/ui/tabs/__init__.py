"""The debugger's tabs, in the order in which the panel lists them after the struct tree."""

from gbcore.ui.tab import Tab
from gbcore.ui.tabs.cpu import CpuTab
from gbcore.ui.tabs.log import LogTab
from gbcore.ui.tabs.memory import MemoryTab
from gbcore.ui.tabs.profile import ProfileTab
from gbcore.ui.tabs.registers import IoTab
from gbcore.ui.tabs.video import MapsTab, PalettesTab, SpritesTab, TilesTab

TABS: tuple[type[Tab], ...] = (CpuTab, MemoryTab, TilesTab, MapsTab, SpritesTab, PalettesTab, IoTab, ProfileTab, LogTab)
