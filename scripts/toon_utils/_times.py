"""Durations in ISO 8601."""


def duration(ticks: int, decimals: int) -> str:
    """A tick is a second, divided by ten for each of the decimals."""
    seconds, fraction = divmod(abs(ticks), 10 ** decimals)
    minutes, seconds = divmod(seconds, 60)
    hours, minutes = divmod(minutes, 60)
    days, hours = divmod(hours, 24)
    time = (f"{hours}H" if hours else "") + (f"{minutes}M" if minutes else "")
    if seconds or fraction or not ticks:
        time += f"{seconds}.{fraction:0{decimals}}".rstrip("0").rstrip(".") + "S"
    return ("-P" if ticks < 0 else "P") + (f"{days}D" if days else "") + (f"T{time}" if time else "")
