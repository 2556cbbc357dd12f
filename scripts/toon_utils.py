#!/usr/bin/env python3
"""`python3 toon_utils.py validate`. An import finds the package beside this file first."""
import runpy

runpy.run_module("toon_utils", run_name="__main__")
