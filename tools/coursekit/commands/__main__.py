"""The `workbook` command, for an installation whose scripts are not on the PATH."""

import sys

from coursekit.commands.main import main

if __name__ == "__main__":
    sys.exit(main())
