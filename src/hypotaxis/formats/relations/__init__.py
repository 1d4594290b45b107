"""The formats of PDTB-style relations."""
