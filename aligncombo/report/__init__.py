"""What people read: results in colour, tables of scores, progress and pages."""
