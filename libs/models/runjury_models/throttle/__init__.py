"""When a call may start and whether it is tried again, by the limits that are set or learned."""
