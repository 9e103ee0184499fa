"""Uses the window as a person would: by keys, and by clicking on text that is on the screen."""

import time

import pygame


class User:
    def __init__(self, app):
        self.app = app
        app.step()

    @property
    def session(self):
        return self.app.game.session

    @property
    def gb(self):
        return self.session.gb

    def wait(self, passes=1):
        for _ in range(passes):
            self.app.step()

    def wait_until(self, condition, seconds=20):
        deadline = time.monotonic() + seconds
        while not condition():
            assert time.monotonic() < deadline, f"It never happened. The window shows: {self.text()}"
            self.app.step()
            time.sleep(0.02)

    def send(self, kind, **attributes):
        pygame.event.post(pygame.Event(kind, attributes))

    def _key(self, kind, name):
        key = name.removeprefix("ctrl ")
        self.send(kind, key=pygame.key.key_code(key), mod=pygame.KMOD_LCTRL * (key != name))
        if kind == pygame.KEYDOWN and len(name) == 1:
            self.send(pygame.TEXTINPUT, text=name)

    def press(self, *names):
        """Tap each key within one pass."""
        for name in names:
            self._key(pygame.KEYDOWN, name)
            self._key(pygame.KEYUP, name)
            self.wait()

    def hold(self, name, passes):
        self._key(pygame.KEYDOWN, name)
        self.wait(passes)
        self._key(pygame.KEYUP, name)
        self.wait()

    def answer(self, text):
        self.send(pygame.KEYDOWN, key=pygame.K_SPACE, mod=0)
        self.send(pygame.KEYUP, key=pygame.K_SPACE, mod=0)
        self.send(pygame.TEXTINPUT, text=text)
        self.press("return")

    def text(self):
        return " ".join(text for text, _ in self.app.canvas.texts)

    def find(self, label, row=None):
        """Where a text is drawn, first of all or on the line of the text `row`."""
        y = self.find(row).y if row else None
        found = [area for text, area in self.app.canvas.texts if text == label and y in (None, area.y)]
        assert found, f"{label!r} is not on the screen, which shows: {self.text()}"
        return found[0]

    def line(self, label):
        """The texts on the line of the panel that has `label`."""
        start = self.find(label)
        texts = [(area.x, text) for text, area in self.app.canvas.texts if area.y == start.y and area.x > start.x]
        return [text for _, text in sorted(texts)]

    def move(self, point):
        self.send(pygame.MOUSEMOTION, pos=point)
        self.wait()

    def click(self, target, row=None):
        point = self.find(target, row).center if isinstance(target, str) else target
        self.move(point)
        self.send(pygame.MOUSEBUTTONDOWN, pos=point, button=1)
        self.send(pygame.MOUSEBUTTONUP, pos=point, button=1)
        self.wait()

    def choose(self, *labels):
        """Open the menu, and click each label in turn."""
        self.press("escape")
        for label in labels:
            self.click(label)

    def drop(self, path):
        self.send(pygame.DROPFILE, file=str(path))
        self.wait()

    def in_game(self, x, y):
        """The window's pixel at the top left of one of the Game Boy's."""
        screen = self.app.game.message_area
        return screen.x + x * screen.width // 160, screen.y + y * screen.height // 144

    def colors(self, area):
        part = self.app.canvas.surface.subsurface(area)
        return {tuple(part.get_at((x, y)))[:3] for x in range(area.width) for y in range(area.height)}
