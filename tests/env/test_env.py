import pickle

import numpy as np
import pytest

import isaac
from gbcore import Error, GameBoy
from tests.pyboy.scripts import probe

gymnasium = pytest.importorskip("gymnasium", reason="needs Gymnasium")
from gymnasium.utils.env_checker import check_env, data_equivalence  # noqa: E402
from gymnasium.vector import AutoresetMode  # noqa: E402

from gbcore.env import GameBoyEnv, GameBoyVectorEnv  # noqa: E402

LAYOUT = """
version = 1
[structs.report]
frames = "u8"
pad.bits = { a = 0, b = 1, x = "5:4 signed" }
[variables]
pair = { type = "i16", at = "$C210" }
report = { type = "report", at = "$C000" }
wide = { type = "u32[2]", at = "$C200" }
high = { type = "u8", label = "wHigh" }
fast = { type = "u8", label = "hFrames" }
"""


@pytest.fixture
def gb(tmp_path):
    (tmp_path / "game.layout.toml").write_text(LAYOUT)
    gb = GameBoy(probe("mbc1", tmp_path))
    gb.tick(20)
    return gb


def make(gb, **options):
    def start(gb, rng):
        gb.structs.report.frames = int(rng.integers(10))

    rules = {"reward": {"report.frames": 0.5, "report.pad.a": 10}, "end": {"report.frames": range(20, 24)}}
    return GameBoyEnv(gb, **{**rules, "start": start, **options})


@pytest.mark.filterwarnings("ignore:.*not having a spec")
@pytest.mark.parametrize("observation", ["pixels", ["report", "high"]])
def test_the_checker(gb, observation):
    check_env(make(gb, observation=observation, render_mode="rgb_array"))


def test_observations_are_the_fields_values(gb):
    gb.memory[0xC200:0xC208] = [1, 2, 3, 0, 0, 0, 0, 0x80]
    env = make(gb, observation=["report", "pair", "wide", "high", "fast"], actions=["", "A left"])
    env.reset(seed=1)
    env.gb.structs.pair = -300
    assert env.task.observer.observe([env.gb], [0], [], False).observations[0, 4] == -300
    seen = env.step(1)[0]
    snapshot = env.gb.snapshot()
    assert seen.tolist() == [snapshot[path] for path in env.fields]
    assert seen[[1, 2, 3, 5, 6, 7]].tolist() == [1, 0, -2, 0x030201, 2**31, 0x77]
    assert (env.observation_space.low[3], env.observation_space.high[3]) == (-2, 1)


def test_pixels_are_a_copy_of_the_picture(gb):
    env = make(gb, start=None)
    first = env.reset()[0]
    second = env.step(0)[0]
    assert np.array_equal(first, gb.screen.ndarray[..., :3])
    assert np.array_equal(second, env.gb.screen.ndarray[..., :3]) and not np.array_equal(first, second)


def test_reward_and_end(gb):
    env = make(gb, start=lambda gb, _: setattr(gb.structs.report, "frames", 10))
    env.reset()
    assert [env.step(action)[1:3] for action in (0, 5, 0)] == [(2, False), (12, False), (-8, True)]
    assert gb.frame_count == 20
    env = make(gb, reward=lambda gb: gb.frame_count, end=lambda gb: gb.frame_count > 23, frames=2)
    env.reset()
    assert [env.step(0)[1:3] for _ in range(2)] == [(2, False), (2, True)]


def test_a_rom_with_no_layout(tmp_path):
    env = GameBoyEnv(probe("color", tmp_path), observation=["wFrames"], reward={"wPasses": 1}, frames=30)
    env.reset()
    env.step(0)
    assert env.step(0)[1] == 30


def test_refusals(gb):
    for options in ({"observation": ["reprot"]}, {"actions": ["jump"]}, {"frames": 0}, {"end": {"high": 300}}):
        with pytest.raises(Error):
            make(gb, **options)
    with pytest.raises(Error):
        env = make(gb)
        env.reset()
        env.step(-1)


@pytest.mark.parametrize("observation", ["pixels", ["report"]])
def test_the_vector_equals_gymnasiums_own(gb, observation):
    def limited():
        return gymnasium.wrappers.TimeLimit(make(gb, observation=observation), 4)

    ours, theirs = (
        GameBoyVectorEnv(make(gb, observation=observation), 5, 4),
        gymnasium.vector.SyncVectorEnv([limited] * 5),
    )
    assert (ours.observation_space, ours.action_space) == (theirs.observation_space, theirs.action_space)
    assert np.array_equal(ours.reset(seed=3)[0], theirs.reset(seed=3)[0])
    endings = np.zeros(2)
    for actions in np.random.default_rng(0).integers(9, size=(20, 5)):
        results = ours.step(actions)[:4]
        for our, their in zip(results, theirs.step(actions), strict=False):
            assert np.array_equal(our, their) and our.dtype == their.dtype
        endings += np.sum(results[2:], axis=1)
    assert endings.all()
    mask = np.arange(5) < 2
    assert np.array_equal(*(env.reset(options={"reset_mask": mask})[0] for env in (ours, theirs)))


def test_a_step_needs_a_reset_and_takes_only_whole_actions(gb):
    env, vector = make(gb), GameBoyVectorEnv(make(gb), 2)
    for one, good, bad in (env, np.array([1]), 1.7), (vector, np.array([[1.0], [2.0]]), [1]):
        with pytest.raises(gymnasium.error.ResetNeeded):
            one.step(good)
        one.reset(seed=0)
        one.step(good)
        with pytest.raises(Error, match="action"):
            one.step(bad)
    assert [machine.buttons for machine in (env.gb, *vector.machines)] == [1, 1, 2]


@pytest.mark.parametrize(
    "options", [{"actions": []}, {"actions": "a"}, {"actions": [["a"]]}, {"frames": 1.5}, {"observation": [0xC000]}]
)
def test_arguments_of_the_wrong_kind_are_named(gb, options):
    with pytest.raises(Error):
        make(gb, **options)


def test_a_vector_takes_numpy_seeds_and_seeds_itself(gb):
    vector = GameBoyVectorEnv(make(gb, observation="report"), 3)
    first = vector.reset(seed=5)[0].tolist(), vector.np_random.random()
    assert (vector.reset(seed=np.arange(5, 8))[0].tolist(), vector.np_random.random()) == first


def test_a_vector_refuses_rules_that_it_would_skip(gb):
    class Bonus(GameBoyEnv):
        def step(self, action):
            observation, reward, *rest = super().step(action)
            return observation, reward + 1, *rest

    for env in Bonus(gb), gymnasium.wrappers.TimeLimit(make(gb), 5):
        with pytest.raises(Error, match="SyncVectorEnv"):
            GameBoyVectorEnv(env, 2)


def test_isaac_can_be_pickled_in_mid_episode():
    env = gymnasium.make("isaac.env:Isaac-v0", observation="structs")
    env.reset(seed=1)
    twin = pickle.loads(pickle.dumps(env))
    assert np.array_equal(env.step(1)[0], twin.step(1)[0])
    assert np.array_equal(env.reset()[0], twin.reset()[0])


@pytest.mark.parametrize("model", ["dmg", "cgb"])
@pytest.mark.parametrize("shrink", [1, 2, 4, 8])
def test_grey_and_smaller_pictures(model, shrink):
    game = isaac.new_game(seed=7, model=model)
    for observation, weights in ("pixels", np.eye(3)), ("grey", [[0.2126], [0.7152], [0.0722]]):
        vector = GameBoyVectorEnv(GameBoyEnv(game, observation=observation, shrink=shrink), 3)
        vector.reset()
        seen = vector.step([0, 1, 2])[0]
        rgb = np.array([gb.screen.ndarray[..., :3] for gb in vector.machines], float)
        expected = rgb.reshape(3, 144 // shrink, shrink, 160 // shrink, shrink, 3).mean(axis=(2, 4)) @ weights
        assert seen in vector.observation_space and seen.shape == expected.shape and len(np.unique(seen)) > 3
        assert np.abs(seen - expected).max() <= (shrink.bit_length() - 1) + 1.5 * (observation == "grey")


@pytest.mark.parametrize("options", [{"shrink": 3}, {"shrink": 0}, {"observation": "report", "shrink": 2}])
def test_only_a_picture_shrinks_and_by_a_power_of_two(gb, options):
    with pytest.raises(Error, match="shrink"):
        make(gb, **options)


def pair(gb, mode, **options):
    """Our vector environment, and Gymnasium's of the same rules."""

    def limited():
        return gymnasium.wrappers.TimeLimit(make(gb, **options), 4)

    ours = GameBoyVectorEnv(make(gb, **options), 5, 4, autoreset_mode=mode)
    return ours, gymnasium.vector.SyncVectorEnv([limited] * 5, autoreset_mode=mode)


def play_alike(ours, theirs, mode):
    assert data_equivalence(ours.reset(seed=3), theirs.reset(seed=3), exact=True)
    endings = 0
    for actions in np.random.default_rng(0).integers(9, size=(20, 5)):
        results = ours.step(actions), theirs.step(actions)
        for *_, infos in results:
            infos.get("episode", {}).pop("t", None)
        assert data_equivalence(*results, exact=True)
        ended = results[0][2] | results[0][3]
        endings += ended.sum()
        if mode is AutoresetMode.DISABLED and ended.any():
            assert data_equivalence(*(each.reset(options={"reset_mask": ended}) for each in (ours, theirs)), exact=True)
    assert endings > 10


@pytest.mark.parametrize("mode", AutoresetMode)
def test_each_autoreset_mode_equals_gymnasiums(gb, mode):
    play_alike(*pair(gb, mode, observation="report"), mode)
    play_alike(*pair(gb, mode, reward=lambda gb: gb.frame_count, end=lambda gb: gb.structs.report.frames > 15), mode)


@pytest.mark.parametrize("wrapper", ["RecordEpisodeStatistics", "NormalizeReward", "NormalizeObservation"])
def test_under_gymnasiums_vector_wrappers(gb, wrapper):
    mode = AutoresetMode.NEXT_STEP
    play_alike(*map(getattr(gymnasium.wrappers.vector, wrapper), pair(gb, mode, observation="report")), mode)


def test_an_ended_episode_must_be_reset_if_that_is_not_automatic(gb):
    vector = GameBoyVectorEnv(make(gb), 2, 1, autoreset_mode="Disabled")
    vector.reset()
    vector.step([0, 0])
    with pytest.raises(gymnasium.error.ResetNeeded, match="reset_mask"):
        vector.step([0, 0])
    with pytest.raises(Error, match="NextStep"):
        GameBoyVectorEnv(make(gb), 2, autoreset_mode="later")


def test_attributes_and_calls_reach_each_environment(gb):
    class Levels(GameBoyEnv):
        level = 0

        def __init__(self):
            super().__init__(gb, observation="report.frames", start=self.set_up)

        def set_up(self, gb, rng):
            gb.structs.report.frames = self.level

        def plus(self, number):
            return self.level + number

    vector = GameBoyVectorEnv(Levels(), 3)
    vector.set_attr("level", [10, 20, 30])
    vector.set_attr("frames", (1, 2, 3))
    assert vector.reset()[0].tolist() == [[10], [20], [30]] and vector.step([0] * 3)[0].tolist() == [[11], [22], [33]]
    assert vector.call("plus", number=1) == (11, 21, 31) and vector.get_attr("gb") == tuple(vector.machines)
    for name, value in ("level", [1]), ("task", None):
        with pytest.raises(Error):
            vector.set_attr(name, value)


def test_an_observation_shows_what_a_callback_did_last(gb):
    vector = GameBoyVectorEnv(make(gb, observation="pair"), 2)
    vector.reset()
    first = vector.machines[0]
    first.frame_callbacks.append(lambda: setattr(first.structs, "pair", -5))
    assert vector.step([0, 0])[0][0] == -5


@pytest.mark.parametrize("frames", [0, 200])
def test_pixels_are_the_screens_in_any_palette(frames):
    (game := GameBoy(isaac.ROM, "dmg", palette="sepia")).tick(frames)
    assert np.array_equal(GameBoyEnv(game).reset()[0], game.screen.ndarray[..., :3])
