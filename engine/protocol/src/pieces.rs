//! Sends the long lists of an answer in pieces, so that the page can decode it between frames.

use serde::{Deserialize, Serialize};

use crate::{Answer, BlockMark, Edge, Node, Reply, encode};

const PIECE_LENGTH: usize = 500;

#[derive(Serialize, Deserialize)]
enum Piece {
    Nodes(Vec<Node>),
    Edges(Vec<Edge>),
    Blocks(Vec<BlockMark>),
}

pub fn encode_in_pieces(mut answer: Answer) -> Vec<u8> {
    fn cut<T>(list: &mut Vec<T>, piece: fn(Vec<T>) -> Piece) -> Vec<u8> {
        let mut rest = list.split_off(PIECE_LENGTH.min(list.len())).into_iter();
        let next =
            || Some(Vec::from_iter(rest.by_ref().take(PIECE_LENGTH))).filter(|items| !items.is_empty());
        std::iter::from_fn(next).map(|items| encode(&piece(items))).collect::<Vec<_>>().concat()
    }
    let Reply::View(view) = &mut answer.reply else { return encode(&answer) };
    let nodes = cut(&mut view.graph.nodes, Piece::Nodes);
    let edges = cut(&mut view.graph.edges, Piece::Edges);
    let blocks = cut(&mut view.blocks, Piece::Blocks);
    [encode(&answer), nodes, edges, blocks].concat()
}

/// Decodes the result of [`encode_in_pieces`], one piece at a time.
pub struct PieceReader {
    pub answer: Answer,
    bytes: Vec<u8>,
    unread: usize,
}

impl PieceReader {
    pub fn start(bytes: Vec<u8>) -> Option<Self> {
        let (answer, rest) = postcard::take_from_bytes(&bytes).ok()?;
        let unread = rest.len();
        Some(Self { answer, bytes, unread })
    }

    pub fn is_done(&self) -> bool {
        self.unread == 0
    }

    /// `None` if the next piece cannot be read.
    pub fn read_piece(&mut self) -> Option<()> {
        let Reply::View(view) = &mut self.answer.reply else { return None };
        let (piece, rest) = postcard::take_from_bytes(&self.bytes[self.bytes.len() - self.unread..]).ok()?;
        self.unread = rest.len();
        match piece {
            Piece::Nodes(nodes) => view.graph.nodes.extend(nodes),
            Piece::Edges(edges) => view.graph.edges.extend(edges),
            Piece::Blocks(blocks) => view.blocks.extend(blocks),
        }
        Some(())
    }
}
