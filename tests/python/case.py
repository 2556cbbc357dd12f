"""What the Python tests share."""
import unittest
import warnings

from toon_utils import ToonWarning


class Case(unittest.TestCase):
    def setUp(self):
        warnings.simplefilter("error", ToonWarning)

    def refuses(self, words, function, *arguments, **options):
        with self.assertRaisesRegex(ValueError, words) as caught:
            function(*arguments, **options)
        return caught.exception
