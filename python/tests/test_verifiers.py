"""The Harbor task in PrimeIntellect's verifiers, which `make trainers` installs by itself."""

import os
import unittest
from pathlib import Path

from verifiers.v1.tasksets.harbor.taskset import HarborConfig, parse_task


class Verifiers(unittest.TestCase):
    def test_it_loads_the_task(self) -> None:
        task = parse_task(Path(os.environ["REA_TEST_TASK"]), 0, HarborConfig())
        self.assertEqual(task.image, "example.com/memo:1")
        self.assertIn("2:30 PM", task.prompt)
