"""What several servers on one PostgreSQL database need besides the log."""
