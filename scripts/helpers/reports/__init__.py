"""Renderers turn the findings stream into text, JSON and report files. They decide nothing."""
