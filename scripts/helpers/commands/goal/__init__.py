"""The goal tools: gen_research_md.py, evaluate.py and check_target.py."""
