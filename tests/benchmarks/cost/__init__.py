"""What a turn costs each part of a deployment, for sizing one."""
