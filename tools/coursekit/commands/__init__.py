"""The `workbook` command and its subcommands."""
