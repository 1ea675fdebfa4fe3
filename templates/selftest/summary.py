"""What an image prints when it is started without a command."""

import json
import os
import sys

import cards


def main() -> None:
    try:
        found, problem = cards.find(), None
    except cards.NoCard as error:
        found, problem = [], str(error)
    if sys.argv[1:] == ["--json"]:
        print(json.dumps({"gpus": found, "error": problem}))
        return
    print("This image holds {}.".format(os.environ.get("LEGACY_GPU_STACK")))
    for index, card in enumerate(found):
        print("Card {}: {name}, cc {cc}, {memory_mib} MiB".format(index, **card))
    print(problem or "Driver {}. The command `selftest` checks that it all works.".format(cards.driver_version()))


if __name__ == "__main__":
    main()
