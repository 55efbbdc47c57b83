"""What every reader of zip files must check."""

import zipfile


def unpacks_in_pieces(member: zipfile.ZipInfo) -> bool:
    """zipfile unpacks bzip2 and LZMA with no bound, however little is asked for: a kilobyte can fill the memory."""
    return member.compress_type in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED)
