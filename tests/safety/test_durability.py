"""New bytes are on the disk before their name is, and the name before the command ends."""

from itertools import pairwise


def test_a_file_is_synced_before_its_rename_and_its_folder_after(forker, project):
    run = forker.run(project.root, ["todo", "add", "Feed the zebra", "--role", "build"])
    steps = [step.split()[0] for step in run.steps]
    assert ("write", "fsync") in pairwise(steps)
    assert ("os.rename", "fsync") in pairwise(steps)
