"""What is stored of runs. A change to a run first locks its row, which orders everything else."""
