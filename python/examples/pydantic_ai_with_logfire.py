"""Pydantic AI's example, in a program that has set up Logfire for itself."""

import runpy

import logfire

logfire.configure(send_to_logfire=False, console=False)
logfire.instrument_pydantic_ai()
runpy.run_module("pydantic_ai_delegation")
