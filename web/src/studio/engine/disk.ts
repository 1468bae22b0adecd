// The files that the program sees. A user's file is read piece by piece, as a server's folder may be too large to hold.
import { Directory, Fd, File, Inode, PreopenDirectory, wasi } from "@bjorn3/browser_wasi_shim";

declare const FileReaderSync: new () => { readAsArrayBuffer(blob: Blob): ArrayBuffer };

const PIECE_BYTES = 1 << 20;
const MOST_KEPT_PIECES = 64;
const ALL_RIGHTS = (1n << 30n) - 1n;

/** The latest pieces, oldest first. Reading one is slow, and a package is read back and forth by every command. */
const kept = new Map<string, Uint8Array<ArrayBuffer>>();

function pieceOf({ ino, blob }: BlobFile, start: number) {
    const key = `${ino} ${start}`;
    let piece = kept.get(key);
    if (!piece) {
        piece = new Uint8Array(new FileReaderSync().readAsArrayBuffer(blob.slice(start, start + PIECE_BYTES)));
        kept.set(key, piece);
        if (kept.size > MOST_KEPT_PIECES) {
            kept.delete([...kept.keys()][0]);
        }
    }
    return piece;
}

class OpenBlob extends Fd {
    private position = 0;

    constructor(private readonly file: BlobFile) {
        super();
    }

    override fd_fdstat_get() {
        return { ret: 0, fdstat: new wasi.Fdstat(wasi.FILETYPE_REGULAR_FILE, 0) };
    }

    override fd_filestat_get() {
        return { ret: 0, filestat: this.file.stat() };
    }

    override fd_read(size: number) {
        if (this.position >= this.file.blob.size) {
            return { ret: 0, data: new Uint8Array() };
        }
        const offset = this.position % PIECE_BYTES;
        const data = pieceOf(this.file, this.position - offset).subarray(offset, offset + size);
        this.position += data.length;
        return { ret: 0, data };
    }

    override fd_seek(offset: bigint, whence: number) {
        const from = whence === wasi.WHENCE_SET ? 0 : whence === wasi.WHENCE_CUR ? this.position : this.file.blob.size;
        if (from + Number(offset) < 0) {
            return { ret: wasi.ERRNO_INVAL, offset: 0n };
        }
        this.position = from + Number(offset);
        return this.fd_tell();
    }

    override fd_tell() {
        return { ret: 0, offset: BigInt(this.position) };
    }
}

/** The program replaces a file whole, so this one is never written to. */
class BlobFile extends Inode {
    private readonly written = BigInt(Date.now()) * 1_000_000n;

    constructor(readonly blob: Blob) {
        super();
    }

    override path_open() {
        return { ret: 0, fd_obj: new OpenBlob(this) };
    }

    override stat() {
        const status = new wasi.Filestat(this.ino, wasi.FILETYPE_REGULAR_FILE, BigInt(this.blob.size));
        status.mtim = this.written;
        return status;
    }
}

/** The C library asks the root what may be done to the files under it. */
export class Root extends PreopenDirectory {
    constructor() {
        super("/", new Map());
    }

    override fd_fdstat_get() {
        const fdstat = new wasi.Fdstat(wasi.FILETYPE_DIRECTORY, 0);
        fdstat.fs_rights_base = fdstat.fs_rights_inherited = ALL_RIGHTS;
        return { ret: 0, fdstat };
    }
}

const known = new WeakMap<Blob, BlobFile>();

export function directoryOf(files: Map<string, Blob>) {
    const root = new Directory([]);
    for (const [path, blob] of files) {
        const names = path.split("/");
        let folder = root;
        for (const name of names.slice(0, -1)) {
            const inner = folder.contents.get(name);
            const next = inner instanceof Directory ? inner : new Directory([]);
            folder.contents.set(name, next);
            folder = next;
        }
        const file = known.get(blob) ?? new BlobFile(blob);
        known.set(blob, file);
        folder.contents.set(names[names.length - 1], file);
    }
    return root;
}

/** The files that the program has made. */
export function writtenIn(folder: Directory, prefix = ""): [string, Blob][] {
    return [...folder.contents].flatMap(([name, entry]): [string, Blob][] =>
        entry instanceof Directory
            ? writtenIn(entry, `${prefix}${name}/`)
            : entry instanceof File
              ? [[prefix + name, new Blob([entry.data.slice()])]]
              : [],
    );
}
