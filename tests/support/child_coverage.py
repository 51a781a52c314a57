"""A pytest plugin, for `coverage run`: it measures the reader's child processes too.

They start with no `site` and no environment, and end by being killed. So each is given a start that begins
measuring, and saves before every reply.
"""

import coverage

from ddg_worker.runtime import children

_START = """
import sys
sys.path[:] = sys.argv[1:]
import coverage
measure = coverage.Coverage(config_file={config!r}, data_file={data!r}, data_suffix=True)
measure.start()
from ddg_worker.runtime import child
send = child.send
child.send = lambda *reply: (measure.save(), send(*reply))
child.main()
"""


def pytest_configure(config):
    data = config.rootpath / coverage.Coverage.current().get_option("run:data_file")
    children._START = _START.format(config=str(config.inipath), data=str(data))
