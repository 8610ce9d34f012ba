"""What the package raises."""


class Error(Exception):
    """The base of this package's errors. By itself, it means that the model's process failed."""


class InputError(Error, ValueError):
    """A text, a document or an option is not valid."""


class FileError(Error, OSError):
    """A file could not be read."""


class ModelError(Error):
    """A model is missing, damaged or of a kind that can't be run."""


class DeviceError(Error):
    """A device is missing, failed or gave wrong results."""


class DefiniendaWarning(UserWarning):
    """A call succeeded, but something needs attention, such as a PDF with scanned pages."""


# By the names of Rust's ErrorKind.
BY_KIND: dict[str, type[Error]] = {
    "Input": InputError,
    "Usage": InputError,
    "Io": FileError,
    "Model": ModelError,
    "Device": DeviceError,
}
