from .child import serve
from .jobs import JOBS

serve(*JOBS)
