"""What every layer stands on: errors, tables, text, numbers, signals, the budget and the scratch folder."""
