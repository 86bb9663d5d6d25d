"""The topics of the course, beyond the named laws of single variables."""

from symbolic.chance import (
    approximations,
    constants,
    cumulative,
    inequalities,
    process,
    quantiles,
    rows,
)
from symbolic.chance.chains import topic as chains
from symbolic.chance.inference import estimators, tabulated
from symbolic.chance.inference import topic as inference
from symbolic.chance.joint import density
from symbolic.chance.multivariate import bivariate, multinomial
from symbolic.chance.samples import answers, naming
from symbolic.chance.topic import Topic
from symbolic.chance.transforms import topic as transforms
from symbolic.chance.unknown import facts
from symbolic.chance.venn import topic as venn

TOPICS: tuple[Topic, ...] = (
    chains.TOPIC,  # the time of a chain is no statistic of a sample
    answers.TOPIC,  # no other topic is to take a statistic for a plain variable
    rows.SHOWN,
    process.TOPIC,
    constants.TOPIC,
    rows.TOPIC,
    cumulative.TOPIC,
    venn.TOPIC,
    facts.TOPIC,
    naming.TOPIC,  # once the members of each sample are known
    inequalities.TOPIC,
    bivariate.TOPIC,
    multinomial.TOPIC,
    density.TOPIC,
    transforms.TOPIC,
    approximations.TOPIC,
    tabulated.TOPIC,
    quantiles.TOPIC,
    inference.TOPIC,
    estimators.TOPIC,
)
