"""The entry point. It picks a front end, and imports no other."""

import gc
import sys


def main() -> None:
    gc.disable()  # a command is over before a collection would pay for itself
    from muse_cli.cli.app import run

    code = run(sys.argv[1:])
    gc.freeze()  # spares the collection at exit too
    sys.exit(code)


if __name__ == "__main__":
    main()
