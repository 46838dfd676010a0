"""A program that exports all that Microsoft Agent Framework logs. It prints what was logged, but not the timings."""

import logging
import sys

from opentelemetry.logs import set_logger_provider
from opentelemetry.sdk.logs import LoggerProvider
from opentelemetry.sdk.logs.export import ConsoleLogRecordExporter, SimpleLogRecordProcessor
from uses import failing_tool, plain

provider = LoggerProvider()
provider.add_log_record_processor(SimpleLogRecordProcessor(ConsoleLogRecordExporter()))
set_logger_provider(provider)
handler = logging.StreamHandler(sys.stdout)
handler.addFilter(lambda record: "duration" not in record.getMessage())
logging.getLogger("agent_framework").addHandler(handler)
logging.getLogger("agent_framework").setLevel(logging.DEBUG)

plain()
failing_tool()
