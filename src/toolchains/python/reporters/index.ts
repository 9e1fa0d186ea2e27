import pytest from './panda_pytest.py?text';
import report from './panda_report.py?text';
import unittest from './panda_unittest.py?text';
import siteCustomize from './sitecustomize.py?text';

/** The text of each file by its path in the hooks folder. `python` goes first on `PYTHONPATH`. */
export const pythonReporters: Record<string, string> = {
  'python/panda_report.py': report,
  'python/panda_pytest.py': pytest,
  'python/panda_unittest.py': unittest,
  'python/sitecustomize.py': siteCustomize,
  'python/panda_pytest-0.dist-info/METADATA': 'Metadata-Version: 2.1\nName: panda-pytest\nVersion: 0\n',
  'python/panda_pytest-0.dist-info/entry_points.txt': '[pytest11]\npanda = panda_pytest\n',
};
