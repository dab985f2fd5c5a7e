"""What makes the course a workbook: the command, exercises, plots and sliders."""
