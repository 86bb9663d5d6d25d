"""One person in 100 is ill. A test finds 90% of the ill, and alarms 5% of the rest.
How likely is somebody who tests positive to be ill?"""

title = "A screening test"
event = "ill"


def game(g):
    ill = g.flip(0.01, name="Ill")
    g.observe(g.flip(0.9 if ill else 0.05, name="Positive"))
    return "ill" if ill else "well"
