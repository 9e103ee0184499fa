"""The panel's tabs. To add one, write a subclass of `Tab` in a file of this folder, and list it in `TABS`."""

from gbcore.ui.panel.tab import Tab
from gbcore.ui.panel.tabs.cpu import CpuTab
from gbcore.ui.panel.tabs.events.tab import EventsTab
from gbcore.ui.panel.tabs.log import LogTab
from gbcore.ui.panel.tabs.memory import MemoryTab
from gbcore.ui.panel.tabs.profile import ProfileTab
from gbcore.ui.panel.tabs.registers import IoTab
from gbcore.ui.panel.tabs.search import SearchTab
from gbcore.ui.panel.tabs.sound import SoundTab
from gbcore.ui.panel.tabs.stack import StackTab
from gbcore.ui.panel.tabs.structs.tab import StructsTab
from gbcore.ui.panel.tabs.trace import TraceTab
from gbcore.ui.panel.tabs.video import MapsTab, PalettesTab, SpritesTab, TilesTab

TABS: tuple[type[Tab], ...] = (
    StructsTab,
    CpuTab,
    StackTab,
    TraceTab,
    MemoryTab,
    SearchTab,
    EventsTab,
    TilesTab,
    MapsTab,
    SpritesTab,
    PalettesTab,
    SoundTab,
    IoTab,
    ProfileTab,
    LogTab,
)
"""In the order in which the panel and the help screen show them."""
