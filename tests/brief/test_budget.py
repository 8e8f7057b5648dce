from muse_cli.brief.budget import Lane, Limits, Step, Unit, choose


def test_lanes_share_the_room_by_their_weights():
    limits = Limits(size=1000)
    heavy, light = ([Unit(limits, "x" * 10) for _ in range(100)] for _ in range(2))
    lanes = [Lane([Step(unit) for unit in heavy], 3), Lane([Step(unit) for unit in light], 1)]
    choose(heavy + light, [lanes], 0.805)
    assert [sum(unit.is_whole for unit in units) for units in (heavy, light)] == [60, 20]
