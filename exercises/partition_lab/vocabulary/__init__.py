"""What Z costs in a next-word model, measured on this machine.

    costs = measure(vocabulary_log_z, importance_z)
    print(table(costs))
    plot(costs)

The model is synthetic: random embeddings, and word frequencies that follow Zipf's law.
`real_models()` gives measurements of trained ones, for `profile_table` and `profile_plot`.
"""

from .difficulty import real_models as real_models
from .measuring import Costs as Costs
from .measuring import check_size as check_size
from .measuring import measure as measure
from .profiles import profile_plot as profile_plot
from .profiles import profile_table as profile_table
from .showing import plot as plot
from .showing import table as table
