"""PDTB-style relations: their connectives, arguments and senses."""
