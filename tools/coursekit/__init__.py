"""What runs the course: checking exercises, the `workbook` command and the classroom."""
