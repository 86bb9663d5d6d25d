from symbolic.expr.errors import InputError
from symbolic.notation.reader import read
