"""The `workbook` command, for an installation whose scripts are not on the PATH."""

import sys

from helpers.workbook.commands.main import main

if __name__ == "__main__":
    sys.exit(main())
